package wasm

const exportSection = 7

// Exports returns the names of all that the module exports, in order.
func (m *Module) Exports() []string {
	r := m.sections[exportSection]
	var names []string
	for range r.vector() {
		name, _, _ := r.name(), r.byte(), r.number()
		if !r.failed {
			names = append(names, name)
		}
	}
	return names
}

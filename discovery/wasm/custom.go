package wasm

// Custom returns the content of the custom section with a name, or nil.
func (m *Module) Custom(name string) []byte {
	r, ok := m.custom[name]
	if !ok {
		return nil
	}
	return r.rest()
}

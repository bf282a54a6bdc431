package stamp

import "os"

// Folder tells that a folder has the same names without reading them. The zero value is never fresh,
// and neither is that of a folder that had just changed.
type Folder struct {
	path string
	was  state
}

// NewFolder stamps a folder that is about to be listed.
func NewFolder(path string) Folder {
	info, err := os.Stat(path)
	if err != nil || recent(info) {
		return Folder{}
	}
	return Folder{path, state{info: info}}
}

// Fresh reports whether the folder is known to be as it was.
func (f Folder) Fresh() bool {
	if f.was.info == nil {
		return false
	}
	info, err := os.Stat(f.path)
	return err == nil && state{info: info}.equal(f.was)
}

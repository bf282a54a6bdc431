//go:build !linux && !darwin

package stamp

import "io/fs"

func changeTime(fs.FileInfo) int64 { return 0 }

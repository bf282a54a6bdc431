//go:build unix

package main

import (
	"os"

	"github.com/charmbracelet/x/termios"
)

// readByKey is less than raw mode, which would also take away Ctrl-Z and the line breaks of the output.
func readByKey() error {
	fd := int(os.Stdin.Fd())
	now, err := termios.GetTermios(fd)
	if err != nil {
		return err
	}
	local := map[termios.L]bool{termios.ICANON: false, termios.ECHO: false}
	//nolint:unconvert // The speeds are wider on macOS.
	return termios.SetTermios(fd, uint32(now.Ispeed), uint32(now.Ospeed), nil, nil, nil, nil, local)
}

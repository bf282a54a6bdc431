package main

import (
	"os"

	"github.com/charmbracelet/x/term"
)

func readByKey() error {
	_, err := term.MakeRaw(os.Stdin.Fd())
	return err
}

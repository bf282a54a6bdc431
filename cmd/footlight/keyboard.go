package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/x/term"
	"github.com/muesli/cancelreader"
)

// keyboard reads single keys from the terminal on stdin.
type keyboard struct {
	stdin  cancelreader.CancelReader
	typed  *bufio.Reader
	byLine *term.State
}

// openKeyboard returns nil if stdin is no terminal.
func openKeyboard() *keyboard {
	byLine, err := term.GetState(os.Stdin.Fd())
	if err != nil {
		return nil
	}
	stdin, err := cancelreader.NewReader(os.Stdin)
	if err != nil {
		return nil
	}
	return &keyboard{stdin, bufio.NewReader(stdin), byLine}
}

// listen calls read, which must return once next fails. Stop ends it, and leaves the terminal as it was.
func (k *keyboard) listen(read func()) (stop func()) {
	var reading sync.WaitGroup
	if readByKey() == nil {
		reading.Go(read)
	}
	return func() {
		if k.stdin.Cancel() {
			reading.Wait()
		}
		_ = errors.Join(k.stdin.Close(), term.Restore(os.Stdin.Fd(), k.byLine)) // the terminal may be gone
	}
}

func (k *keyboard) next() (byte, error) {
	return k.typed.ReadByte()
}

// ask reads a line, which the terminal lets the user edit.
func (k *keyboard) ask(prompt string) (string, error) {
	if err := term.Restore(os.Stdin.Fd(), k.byLine); err != nil {
		return "", err
	}
	fmt.Fprint(os.Stderr, "\n", prompt)
	line, err := k.typed.ReadString('\n')
	return strings.TrimSpace(line), errors.Join(err, readByKey())
}

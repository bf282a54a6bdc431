// Package golang finds the Go packages and test binaries of a workspace.
package golang

import (
	"context"
	"errors"

	"footlight/discovery"
	"footlight/discovery/tree"
)

type finder struct{}

// NewFinder returns the finder for Go.
func NewFinder() discovery.Finder { return finder{} }

func (finder) Find(context.Context, *discovery.Pass) error { return errors.ErrUnsupported }

func (finder) Resolve(discovery.Name) []tree.ID { return nil }

//go:build js && wasm

package storage

import (
	"testing"

	"github.com/stretchr/testify/suite"

	"example.com/shop/cart"
)

type StorageSuite struct {
	suite.Suite
}

func TestStorage(t *testing.T) {
	suite.Run(t, new(StorageSuite))
}

func (s *StorageSuite) SetupTest() {
	localStorage().Call("clear")
}

func (s *StorageSuite) TestFirstVisit() {
	loaded, err := Load()

	s.Require().NoError(err)
	s.Empty(loaded.Items)
}

func (s *StorageSuite) TestRoundTrip() {
	var saved cart.Cart
	saved.Add("Tea", 450)
	s.Require().NoError(Save(saved))

	loaded, err := Load()

	s.Require().NoError(err)
	s.Equal(saved, loaded)
}

func (s *StorageSuite) TestDamagedData() {
	localStorage().Call("setItem", key, "{")

	_, err := Load()

	s.ErrorContains(err, "loading the cart")
}

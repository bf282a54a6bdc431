//go:build js && wasm

// Package storage keeps a cart in the browser's localStorage between visits.
package storage

import (
	"encoding/json"
	"fmt"
	"syscall/js"

	"example.com/shop/cart"
)

const key = "cart"

// Save stores the cart in place of the last one.
func Save(c cart.Cart) error {
	data, err := json.Marshal(c)
	if err != nil {
		return fmt.Errorf("saving the cart: %w", err)
	}
	localStorage().Call("setItem", key, string(data))
	return nil
}

// Load returns the stored cart, which is empty on a first visit.
func Load() (cart.Cart, error) {
	var c cart.Cart
	stored := localStorage().Call("getItem", key)
	if stored.IsNull() {
		return c, nil
	}
	if err := json.Unmarshal([]byte(stored.String()), &c); err != nil {
		return cart.Cart{}, fmt.Errorf("loading the cart: %w", err)
	}
	return c, nil
}

func localStorage() js.Value {
	return js.Global().Get("localStorage")
}

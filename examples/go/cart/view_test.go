//go:build js && wasm

package cart_test

import (
	"os"
	"strings"
	"syscall/js"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/shop/cart"
)

func TestShowsTotal(t *testing.T) {
	page := mount(t, breakfast())

	assert.Equal(t, "$12.25", text(page, "output"))
}

func TestRemoveButton(t *testing.T) {
	page := mount(t, breakfast())

	page.Call("querySelector", "button[value=Tea]").Call("click")

	assert.Equal(t, "$3.25", text(page, "output"))
}

func TestNamesStayText(t *testing.T) {
	var c cart.Cart
	c.Add("<b>Jam</b>", 200)

	assert.Contains(t, text(mount(t, &c), "li"), "<b>Jam</b>")
}

func TestMarkup(t *testing.T) {
	want, err := os.ReadFile("testdata/breakfast.html")
	require.NoError(t, err)

	page := mount(t, breakfast())

	assert.Equal(t, strings.TrimSpace(string(want)), page.Get("innerHTML").String())
}

func breakfast() *cart.Cart {
	return &cart.Cart{Items: []cart.Item{
		{Name: "Tea", Price: 450, Quantity: 2},
		{Name: "Scone", Price: 325, Quantity: 1},
	}}
}

// mount shows the cart in the page for the length of the test.
func mount(t *testing.T, c *cart.Cart) js.Value {
	document := js.Global().Get("document")
	root := document.Call("createElement", "section")
	document.Get("body").Call("append", root)
	view := cart.Mount(root, c)
	t.Cleanup(func() {
		view.Unmount()
		root.Call("remove")
	})
	return root
}

func text(root js.Value, selector string) string {
	return root.Call("querySelector", selector).Get("textContent").String()
}

//go:build js && wasm

package cart

import (
	"fmt"
	"syscall/js"
)

// View shows a cart inside an element, with a button that removes each line.
type View struct {
	cart    *Cart
	root    js.Value
	onClick js.Func
}

// Mount draws the cart in root and listens for clicks until Unmount.
func Mount(root js.Value, cart *Cart) *View {
	v := &View{cart: cart, root: root}
	v.onClick = js.FuncOf(func(_ js.Value, args []js.Value) any {
		if button := args[0].Get("target").Call("closest", "button"); button.Truthy() {
			cart.Remove(button.Get("value").String())
			v.Render()
		}
		return nil
	})
	root.Call("addEventListener", "click", v.onClick)
	v.Render()
	return v
}

// Render draws the cart as it is now.
func (v *View) Render() {
	list := element("ul", "")
	for _, item := range v.cart.Items {
		remove := element("button", "Remove")
		remove.Set("value", item.Name)
		line := element("li", fmt.Sprintf("%d × %s: %s", item.Quantity, item.Name, item.Subtotal()))
		line.Call("append", remove)
		list.Call("append", line)
	}
	v.root.Call("replaceChildren", list, element("output", v.cart.Total().String()))
}

// Unmount empties the element and stops listening.
func (v *View) Unmount() {
	v.root.Call("removeEventListener", "click", v.onClick)
	v.onClick.Release()
	v.root.Call("replaceChildren")
}

func element(tag, text string) js.Value {
	e := js.Global().Get("document").Call("createElement", tag)
	e.Set("textContent", text)
	return e
}

// Package cart is a shopping cart that draws itself in the DOM.
package cart

import (
	"fmt"
	"slices"
)

// Cents is an amount of money.
type Cents int

func (c Cents) String() string {
	return fmt.Sprintf("$%d.%02d", c/100, c%100)
}

// Item is one line of a cart.
type Item struct {
	Name     string `json:"name"`
	Price    Cents  `json:"price"`
	Quantity int    `json:"quantity"`
}

// Subtotal is the price of the whole line.
func (i Item) Subtotal() Cents {
	return i.Price * Cents(i.Quantity)
}

// Cart holds one line for each product. The zero value is empty.
type Cart struct {
	Items []Item `json:"items"`
}

// Add puts one more of a product in the cart.
func (c *Cart) Add(name string, price Cents) {
	for i := range c.Items {
		if c.Items[i].Name == name {
			c.Items[i].Quantity++
			return
		}
	}
	c.Items = append(c.Items, Item{Name: name, Price: price, Quantity: 1})
}

// Remove takes a product's line out of the cart.
func (c *Cart) Remove(name string) {
	c.Items = slices.DeleteFunc(c.Items, func(item Item) bool { return item.Name == name })
}

// Total is the price of everything in the cart.
func (c *Cart) Total() Cents {
	var total Cents
	for _, item := range c.Items {
		total += item.Subtotal()
	}
	return total
}

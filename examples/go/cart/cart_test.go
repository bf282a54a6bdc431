package cart_test

import (
	"fmt"
	"testing"

	"example.com/shop/cart"
)

func TestCents(t *testing.T) {
	tests := []struct {
		name  string
		cents cart.Cents
		want  string
	}{
		{name: "nothing", cents: 0, want: "$0.00"},
		{name: "under a dollar", cents: 5, want: "$0.05"},
		{name: "dollars and cents", cents: 1250, want: "$12.50"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := tt.cents.String(); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func ExampleCart_Add() {
	var c cart.Cart
	c.Add("Tea", 450)
	c.Add("Tea", 450)
	fmt.Println(len(c.Items), "line,", c.Total())
	// Output: 1 line, $9.00
}

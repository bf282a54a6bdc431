package discovery_test

import (
	"os"
	"testing"
)

func TestFilesPastALimitAreNamed(t *testing.T) {
	f := newFixture(t, oneTest+"-- shop.test.wasm --\n")
	f.must(os.Truncate(f.path("cart/a_test.go"), 64<<20+1))
	f.must(os.Truncate(f.path("shop.test.wasm"), 1<<30+1))
	f.scan()
	contains(t, f.node("cart").Error, "cart/a_test.go: the file is larger than 64 MiB")
	contains(t, f.node("shop.test.wasm").Error, "larger than 1 GiB")

	f.edit("cart/a_test.go", "JSTEST Small")
	equal(t, "", f.node("cart").Error)
}

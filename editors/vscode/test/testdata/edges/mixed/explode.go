package mixed

func explode() {
	panic("out of tea")
}

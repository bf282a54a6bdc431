package objectmap

// SecretVariable names the environment variable that ui.secret(name) stands for. Any code in a page can ask for a
// secret, so the prefix keeps the rest of the environment from it.
func SecretVariable(name string) string { return "FOOTLIGHT_SECRET_" + name }

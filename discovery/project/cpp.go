package project

// CPP is the language of GoogleTest programs that Emscripten has built. A unit's Path is the program's script.
const CPP Language = "cpp"

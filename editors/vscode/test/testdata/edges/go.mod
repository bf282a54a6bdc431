module edges

go 1.24

module example.com/moods

go 1.24

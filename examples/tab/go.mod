module tab

go 1.22

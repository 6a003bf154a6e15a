module github.com/loam-memory/loam

go 1.26

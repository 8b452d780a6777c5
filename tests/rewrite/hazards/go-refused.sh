# Go's runtime has its own table of code addresses, so its programs are refused, stripped or not.
. "$TESTS/lib.sh"

export GOCACHE=$PWD/cache GOPATH=$PWD/go GOFLAGS=-buildvcs=false
echo 'package main; func main() { println("ok") }' >main.go
go build -o prog main.go
expect_status 0 ./prog
refused prog '\bGo\b'
strip prog
refused prog '\bGo\b'
expect_status 0 hone inspect prog --skipped
expect_match 'is a Go program' stderr

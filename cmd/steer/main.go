// Command steer guards the tool calls of AI coding agents.
package main

import (
	"os"

	"example.com/steer/internal/cli"
	_ "example.com/steer/internal/headstart" // for its side effect on start-up time
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

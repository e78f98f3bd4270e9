// Command steer guards the tool calls of AI coding agents.
package main

import (
	"os"

	"example.com/steer/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

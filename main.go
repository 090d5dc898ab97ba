// Command crfx is a step-by-step explorer of conditional random fields for the terminal.
package main

import (
	"os"

	"crfx/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

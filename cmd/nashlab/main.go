// Nashlab solves games exactly, trains learners on them and plays millions of
// matches, and holds the three against each other. Run "nashlab help" for its commands.
package main

import "github.com/nashlab/nashlab/cmd/cli"

func main() { cli.Main(cli.Extras{}) }

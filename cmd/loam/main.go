// Command loam is memory for AI agents, on the command line and over MCP.
package main

import (
	"os"

	"github.com/loam-memory/loam/internal/cli"
)

func main() { os.Exit(cli.Main()) }

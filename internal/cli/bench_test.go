package cli

import (
	"io"
	"strings"
	"testing"
)

// BenchmarkCommand times commands on the book's examples, without the start of the process.
func BenchmarkCommand(b *testing.B) {
	for _, line := range []string{"value 11.3 Z", "why 11.3 best --depth 4", "solve 11.3", "solve 11.2", "solve ex10.2", "solve 11.3 --format json", "solve 11.3 --format latex", "examples"} {
		b.Run(line, func(b *testing.B) {
			for b.Loop() {
				if Main(strings.Fields(line), nil, io.Discard, io.Discard) != statusFine {
					b.Fatal("it failed")
				}
			}
		})
	}
}

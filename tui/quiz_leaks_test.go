package tui

import "testing"

func TestAQuizShowsWhatItNeedsAndNotWhatItAsks(t *testing.T) {
	for _, c := range []struct{ model, cell, shown, hidden string }{
		{"10.2", "approx", "0.41543", "┏"},
		{"10.2", "xi1(1,1)", "β₂(1) = 0.54", "0.10367"},
		{"decoders", "marginal3", "0.44513", "┏"},
		{"decoders", "greedy2", "0.9", "┏"},
		{"decoders", "beam2(B)", "beam₂(B) = ?", "pruned"},
		{"decoders", "next1(B)", "β₁(B) = 1112.7", "0.57949"},
		{"decoders", "P3(B)@pinned", "0.30958", "0.57986"},
		{"bilstm", "loss", "ln Z = 8.4715", "2.1715"},
	} {
		u := explore(t, c.model).presses("g " + c.cell + " Enter").sees(c.hidden).presses("z")
		u.sees("Quiz", c.shown).seesNo(c.hidden)
	}
}

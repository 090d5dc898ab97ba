package tui

import "testing"

func TestQuizOnAGraphKeepsItsAnswers(t *testing.T) {
	u := explore(t, "cancer").presses("2 +").sees("the blanket of Tumour").clicks("Calcium›").sees("the blanket of Calcium")
	u.presses("z").sees("blanket(Calcium) = ?").seesNo("‹Coma›", "━▸")
	u.presses("Coma,Cancer,Tumour Enter").sees("✓ Right", "‹Coma›")
	u.presses("Enter").sees("by the numbers").sees("yes         ?")

	explore(t, "cancer").presses("3 z").sees("marriages = ?").seesNo("─ ─ ─")
	explore(t, "cancer").presses("4 z").sees("‹Tumour›").seesNo("is blocked").presses("yes Enter").sees("✓ Right")
}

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

func TestAStepSaysWhatToTryAndAQuizHidesItsTwins(t *testing.T) {
	explore(t, "cancer").presses("4").sees("click the nodes")
	// At w = 0 every path has the probability 1/8, which is too short a number to be hidden for its digits.
	u := explore(t, "learn").presses("2 End").sees("Paths · probability", "0.125")
	u.presses("z").sees("P(1,1,1) = ?").seesNo("0.125")
}

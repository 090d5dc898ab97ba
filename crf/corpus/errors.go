package corpus

import "fmt"

// Limits on what is read.
const (
	MaxColumns = 1000
	MaxLabels  = 500
	MaxLine    = 16 << 20 // bytes
)

// Problem names what is wrong with a corpus, a template or a model file.
type Problem string

// The problems, with the fields of [Error] that each sets.
const (
	Undecodable   Problem = "the line is not text in the expected encoding"
	LongLine      Problem = "the line is too long"
	Ragged        Problem = "the row has another number of columns than the others"     // Got, Want
	FewColumns    Problem = "the row has too few columns"                               // Got, Want
	WrongWidth    Problem = "the rows have other columns than the model was trained on" // Got, Want
	Ambiguous     Problem = "the file may be columns or segmented text"
	WhichLabel    Problem = "the label may be the first column or the last"
	CRFsuite      Problem = "the rows are a label and attributes, as CRFsuite takes them"
	Quoted        Problem = "every column is in quotes"
	Commas        Problem = "commas part the columns"
	Underscored   Problem = "an underscore joins each word to its label"
	SpaceToken    Problem = "the token is a space, and spaces part the columns"
	Misnumbered   Problem = "the ID is not that of the next word"        // Text, Want
	Unopened      Problem = "the word closes a bracket that is not open" // Text
	BadJSON       Problem = "the line is no JSON object with a list of tokens"
	BadToken      Problem = "the token is empty or has a tab or a line break" // Text
	NoLabelKey    Problem = "the object has no list of labels"                // Text: the key, if one is settled
	Unpaired      Problem = "the labels are not as many as the tokens"        // Text: their key; Got, Want
	Unnamed       Problem = "the label is a number that has no name"          // Text; Want: how many names there are
	Unlabelled    Problem = "the token has no label"                          // Text
	TooLarge      Problem = "there are too many attributes or weights"
	Empty         Problem = "there are no sentences"
	ManyLabels    Problem = "there are too many labels" // Text: the first one too many
	NoTemplates   Problem = "there are no templates"
	BadTemplate   Problem = "this is no template"                             // Text
	BadMacro      Problem = "a macro must read %x[row,column]"                // Text
	MissingColumn Problem = "a template names a column that the corpus lacks" // Got: that column; Want: how many there are
	NoFeatures    Problem = "no attribute is frequent enough"
	NotAModel     Problem = "this is no trained model"
	BinaryCRFPP   Problem = "this is a binary CRF++ model, not a text model"
	NewerFormat   Problem = "the model's format is newer than this program" // Got, Want
	CutShort      Problem = "the model is cut short"
	Damaged       Problem = "the model is damaged"
)

// Error is a problem with its place.
type Error struct {
	Problem   Problem
	Line      int // 0 if it has none
	Text      string
	Got, Want int
}

func (e *Error) Error() string {
	message := string(e.Problem)
	if e.Text != "" {
		message += fmt.Sprintf(": %q", e.Text)
	}
	if e.Line > 0 {
		return fmt.Sprintf("corpus: line %d: %s", e.Line, message)
	}
	return "corpus: " + message
}

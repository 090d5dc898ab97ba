package lesson

import (
	"crfx/internal/say"
	"crfx/internal/task"
	"crfx/internal/worksheet"
)

// Graph is a few nodes on a coarse grid, and the edges between them.
type Graph struct {
	Nodes []Node
	Edges []Edge
	// Key says what the marks mean here, and Caption anything else about the drawing.
	Key     map[Mark]say.Text
	Caption say.Text
	// Objects, if set, is the cell whose value is the nodes marked Object.
	Objects worksheet.ID
	// Work keeps the routes of the edges, which are slow to find.
	Work *task.Group
}

// Node is a variable of a [Graph].
type Node struct {
	Name     string
	Col, Row int
	Mark     Mark
	// Value, if set, is shown after the name.
	Value string
	// Choose is what a click types into the input Cell, if there is one.
	Cell   worksheet.ID
	Choose string
}

// Mark is the part that a node plays in a step. Each has brackets and a colour of its own.
type Mark int

// The marks.
const (
	Unmarked Mark = iota
	Subject       // what the step is about
	Object        // what the subject is compared with, or hears from
	Observed      // given
	Removed       // out of the graph for now
)

// Edge joins two of a [Graph]'s nodes, given by their places in its list.
type Edge struct {
	From, To int
	Arrow    bool
	// Added marks an edge that the model itself does not have.
	Added bool
	// Cell, if set, is a cell whose value the edge gives away.
	Cell worksheet.ID
	// Tone is Lit for a heavy line. A Dropped edge is not drawn, but keeps its room so that no other moves.
	Tone Tone
}

func (Graph) isFigure() {}

// WidestName is the most columns that a node's name takes before it is cut short.
const WidestName = 16

// MostDrawnEdges is as many as a grid of twenty nodes has, and a few more. A graph with more is listed instead.
const MostDrawnEdges = 36

// Package summing says how the library adds up terms over a long chain.
package summing

// Block is how many positions' terms are added up before they join the total.
// Rounding then grows with the number of blocks, not of positions.
const Block = 256

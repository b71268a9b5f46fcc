package board

// SluiceAgent is how Sluice signs its own work on the board.
const SluiceAgent = "sluice"

"""The only implementation of each operation. `robo_memory` exports the public part."""

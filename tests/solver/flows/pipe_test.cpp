// Flow in straight pipes.

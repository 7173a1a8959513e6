package client

import "time"

// Limits on what a reply can make the Client hold. All are far above real use.
const (
	// MaxReplyBytes is the size of one reply, after decompression.
	MaxReplyBytes = 64 << 20
	// MaxNesting is the depth of arrays and objects in a reply.
	MaxNesting = 100
	// MaxPages is the number of pages in one listing.
	MaxPages = 2000
	// MaxListBytes is the size of all pages of one listing.
	MaxListBytes = 256 << 20
	// MaxMessageBytes is how much of one text from the appliance an error shows.
	MaxMessageBytes = 8 << 10
)

// Limits on how long the Client waits.
const (
	// DefaultPatience is the sum of the pauses between a request's attempts.
	// A refused connection or an unknown host gets a tenth of it.
	DefaultPatience = 45 * time.Second
	// RequestTimeout covers all attempts of one request, but not its task.
	RequestTimeout = 55 * time.Second
	// ConnectTimeout covers opening a connection, and again its TLS handshake.
	ConnectTimeout = 10 * time.Second
	// MinPollInterval is the pause between the first polls of a task.
	MinPollInterval = MaxPollInterval / 256
	// MaxPollInterval is the pause between the polls of a long task.
	MaxPollInterval = 5 * time.Second
)

package client

import "time"

// Limits on what a reply can make the Client hold. All are above real use.
const (
	// ProcessMemory is where the garbage collector must keep the process, for the
	// limits below to keep it within 512 MiB.
	ProcessMemory = 432 << 20
	// MaxReplyBytes is the size of one reply, after decompression.
	MaxReplyBytes = 32 << 20
	// MaxObjectMemory is what a reply that is not a page may take once parsed.
	MaxObjectMemory = 8 << 20
	// MaxPageMemory is that for one page.
	MaxPageMemory = 96 << 20
	// MaxListMemory is that for a listing whose members are all held.
	MaxListMemory = 256 << 20
	// MaxMembers is the number of members in one listing.
	MaxMembers = 200_000
	// MaxNesting is the depth of arrays and objects in a reply.
	MaxNesting = 100
	// MaxPages is the number of pages in one listing.
	MaxPages = 2000
	// MaxListBytes is the size of all pages of one listing.
	MaxListBytes = 96 << 20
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

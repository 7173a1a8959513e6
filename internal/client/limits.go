package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
	"unicode/utf8"
)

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

// What the parts of JSON take once parsed, in bytes and at most, beside their text.
const (
	objectCost  = 320
	arrayCost   = 48
	fieldCost   = 48
	elementCost = 40
)

var errOverMemory = errors.New("is too large")

// A memoryGauge adds up the memory that the JSON written to it would take, so that
// a reply is refused as it arrives. Its length says little: "{}" grows a hundredfold.
type memoryGauge struct {
	memoryLimit, parsedSize int
	depth                   int
	inString, escaped       bool
}

func (s *memoryGauge) Write(chunk []byte) (int, error) {
	for _, b := range chunk {
		s.add(b)
		if s.depth > MaxNesting {
			return 0, errTooDeep
		}
	}
	s.parsedSize += len(chunk)
	if s.parsedSize > s.memoryLimit {
		return 0, errOverMemory
	}
	return len(chunk), nil
}

func (s *memoryGauge) add(b byte) {
	if b >= utf8.RuneSelf {
		s.parsedSize += 2 // A stray byte is parsed into three.
	}
	switch {
	case s.escaped:
		s.escaped = false
	case b == '"':
		s.inString = !s.inString
	case s.inString:
		s.escaped = b == '\\'
	case b == '{':
		s.depth, s.parsedSize = s.depth+1, s.parsedSize+objectCost
	case b == '[':
		s.depth, s.parsedSize = s.depth+1, s.parsedSize+arrayCost
	case b == '}', b == ']':
		s.depth--
	case b == ':':
		s.parsedSize += fieldCost
	case b == ',':
		s.parsedSize += elementCost
	}
}

// A memoryBudget is the memory of one listing. Any number of listings may each hold as
// much as one object. Those that need more take turns, so that their sum is bounded too.
type memoryBudget struct {
	held           int
	large, hasTurn bool
}

// readWithin reads what may be a page. The caller ends the turn that this may take.
func (c *Client) readWithin(ctx context.Context, at target, a *memoryBudget) (call, *reply, error) {
	call := call{method: http.MethodGet, target: at, memoryLimit: max(MaxObjectMemory-a.held, 1)}
	if !a.large {
		reply, err := c.do(ctx, call)
		if err != nil || !errors.Is(reply.bodyErr, errOverMemory) {
			return call, reply, err
		}
		// It is asked for again, since a wait inside a request would count against its time.
		a.large = true
	}
	if !a.hasTurn {
		if err := c.largeListing.Acquire(ctx, 1); err != nil {
			return call, nil, mark(c.errorf("%s was interrupted: %v", call, err), err)
		}
		a.hasTurn = true
	}
	call.memoryLimit = max(min(MaxPageMemory, MaxListMemory-a.held), 1)
	reply, err := c.do(ctx, call)
	return call, reply, err
}

func (c *Client) endTurn(a *memoryBudget) {
	if a.hasTurn {
		a.hasTurn = false
		c.largeListing.Release(1)
	}
}

// overMemory names the limit that the reply to a call has passed.
func overMemory(call call) error {
	limit, what := cmp.Or(call.memoryLimit, MaxObjectMemory), "one reply"
	if call.memoryLimit != 0 && call.memoryLimit < MaxPageMemory {
		limit, what = MaxListMemory, "one listing"
	}
	return fmt.Errorf("%w: it would pass the limit of %d MiB of memory for %s", errOverMemory, limit>>20, what)
}

package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"
)

// What the parts of JSON take once parsed, in bytes and at most, beside their text.
const (
	objectCost  = 320
	arrayCost   = 48
	fieldCost   = 48
	elementCost = 40
)

var errTooHeavy = errors.New("is too large")

// A scale adds up the memory that the JSON written to it would take, so that a
// reply is refused as it arrives. Its length says little: "{}" grows a hundredfold.
type scale struct {
	room, weight      int
	depth             int
	inString, escaped bool
}

func (s *scale) Write(chunk []byte) (int, error) {
	for _, b := range chunk {
		s.add(b)
		if s.depth > MaxNesting {
			return 0, errTooDeep
		}
	}
	if s.weight += len(chunk); s.weight > s.room {
		return 0, errTooHeavy
	}
	return len(chunk), nil
}

func (s *scale) add(b byte) {
	if b >= utf8.RuneSelf {
		s.weight += 2 // A stray byte is parsed into three.
	}
	switch {
	case s.escaped:
		s.escaped = false
	case b == '"':
		s.inString = !s.inString
	case s.inString:
		s.escaped = b == '\\'
	case b == '{':
		s.depth, s.weight = s.depth+1, s.weight+objectCost
	case b == '[':
		s.depth, s.weight = s.depth+1, s.weight+arrayCost
	case b == '}', b == ']':
		s.depth--
	case b == ':':
		s.weight += fieldCost
	case b == ',':
		s.weight += elementCost
	}
}

// An allowance is the memory of one listing. Any number may each hold as much as
// one object. Those that need more take turns, so that their sum is bounded too.
type allowance struct {
	held           int
	large, hasTurn bool
}

// readWithin reads what may be a page. The caller ends the turn that this may take.
func (c *Client) readWithin(ctx context.Context, at target, a *allowance) (call, *reply, error) {
	call := call{method: http.MethodGet, target: at, room: max(MaxObjectMemory-a.held, 1)}
	if !a.large {
		reply, err := c.do(ctx, call)
		if err != nil || !errors.Is(reply.flaw, errTooHeavy) {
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
	call.room = max(min(MaxPageMemory, MaxListMemory-a.held), 1)
	reply, err := c.do(ctx, call)
	return call, reply, err
}

func (c *Client) endTurn(a *allowance) {
	if a.hasTurn {
		a.hasTurn = false
		c.largeListing.Release(1)
	}
}

// tooHeavy names the limit that the reply to a call has passed.
func tooHeavy(call call) error {
	limit, what := cmp.Or(call.room, MaxObjectMemory), "one reply"
	if call.room != 0 && call.room < MaxPageMemory {
		limit, what = MaxListMemory, "one listing"
	}
	return fmt.Errorf("%w: it would pass the limit of %d MiB of memory for %s", errTooHeavy, limit>>20, what)
}

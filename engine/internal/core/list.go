package core

import "iter"

// A List is a doubly linked list of links that its members embed. Unlike
// container/list it allocates nothing, and a member leaves in constant time.
// The zero value is empty.
type List[T any] struct {
	front, back *Link[T]
	length      int
}

// A Link is a member's place in one list at a time.
type Link[T any] struct {
	member     T
	list       *List[T]
	prev, next *Link[T]
}

// Len returns the number of members.
func (l *List[T]) Len() int { return l.length }

// Front returns the oldest member. The list must not be empty.
func (l *List[T]) Front() T { return l.front.member }

// Back returns the newest member. The list must not be empty.
func (l *List[T]) Back() T { return l.back.member }

// Push adds member at the back, through a link that is in no list.
func (l *List[T]) Push(link *Link[T], member T) {
	*link = Link[T]{member: member, list: l, prev: l.back}
	if l.back == nil {
		l.front = link
	} else {
		l.back.next = link
	}
	l.back = link
	l.length++
}

// Remove takes link out of the list, and reports whether it was there.
func (l *List[T]) Remove(link *Link[T]) bool {
	if link.list != l {
		return false
	}
	if link.prev == nil {
		l.front = link.next
	} else {
		link.prev.next = link.next
	}
	if link.next == nil {
		l.back = link.prev
	} else {
		link.next.prev = link.prev
	}
	*link = Link[T]{}
	l.length--
	return true
}

// All yields the members, oldest first. The loop may remove the current member.
func (l *List[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for link := l.front; link != nil; {
			next := link.next
			if !yield(link.member) {
				return
			}
			link = next
		}
	}
}

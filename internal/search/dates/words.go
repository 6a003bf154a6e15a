package dates

// A class is the part that a token can play in a date.
type class uint8

const (
	eof class = iota
	other
	mark // punctuation; n is the rune
	of
	the
	ago
	cue      // often comes before a date: "in", "on"; n is the kind of cue
	blocker  // shows that what follows is not counted from now: "my last year", "half a year ago"
	future   // shows that the sentence is about the future: "will"
	dayPart  // morning, night
	quantity // follows a count: "3 times"

	// Only the classes from here on can begin a mention.
	digits      // n is the value
	ordinal     // 7th
	ordinalWord // seventh
	count       // seven, a
	vague       // few; n is the most it can mean
	month       // n is the time.Month
	weekday     // n counts from Monday
	season      // n is its first month
	unit        // n is one of the units
	shift       // last, next; n is a choice
	nearDay     // yesterday; n counts from today
	part        // early, mid, late; n is which third
	edge        // like part, but followed by "of": start, middle, end
)

// The cues.
const (
	weakCue   = iota // also comes before people and amounts: "from June"
	strongCue        // "in June"
	onCue            // "on Friday"
	deadline         // "by Friday"
)

// The units.
const (
	minute = iota
	hour
	day
	weekend
	week
	calendarMonth
	year
)

const longestWord = len("yesterday")

// lookup classifies a lower-case word. It is a switch so that no table has to be built at start-up.
func lookup(word []byte) (class, int) {
	switch string(word) {
	case "of":
		return of, 0
	case "the":
		return the, 0
	case "ago":
		return ago, 0
	case "from", "before", "after", "around", "between":
		return cue, weakCue
	case "in", "since", "during", "until", "till":
		return cue, strongCue
	case "on", "over":
		return cue, onCue
	case "by":
		return cue, deadline
	case "my", "your", "his", "its", "our", "their", "half", "hundred", "thousand":
		return blocker, 0
	case "will", "ll", "shall", "gonna", "due":
		return future, 0
	case "morning", "afternoon", "evening", "night":
		return dayPart, 0
	case "times", "people", "percent", "ms", "px", "kb", "mb", "gb":
		return quantity, 0

	case "first":
		return ordinalWord, 1
	case "second":
		return ordinalWord, 2
	case "third":
		return ordinalWord, 3
	case "fourth":
		return ordinalWord, 4
	case "fifth":
		return ordinalWord, 5
	case "sixth":
		return ordinalWord, 6
	case "seventh":
		return ordinalWord, 7
	case "eighth":
		return ordinalWord, 8
	case "ninth":
		return ordinalWord, 9
	case "tenth":
		return ordinalWord, 10
	case "a", "an", "one":
		return count, 1
	case "two":
		return count, 2
	case "three":
		return count, 3
	case "four":
		return count, 4
	case "five":
		return count, 5
	case "six":
		return count, 6
	case "seven":
		return count, 7
	case "eight":
		return count, 8
	case "nine":
		return count, 9
	case "ten":
		return count, 10
	case "eleven":
		return count, 11
	case "twelve":
		return count, 12
	case "thirteen":
		return count, 13
	case "fourteen":
		return count, 14
	case "fifteen":
		return count, 15
	case "sixteen":
		return count, 16
	case "seventeen":
		return count, 17
	case "eighteen":
		return count, 18
	case "nineteen":
		return count, 19
	case "twenty":
		return count, 20
	case "thirty":
		return count, 30
	case "forty":
		return count, 40
	case "fifty":
		return count, 50
	case "sixty":
		return count, 60
	case "seventy":
		return count, 70
	case "eighty":
		return count, 80
	case "ninety":
		return count, 90
	case "couple":
		return vague, 3
	case "few":
		return vague, 5
	case "several":
		return vague, 7

	case "january", "jan":
		return month, 1
	case "february", "feb":
		return month, 2
	case "march", "mar":
		return month, 3
	case "april", "apr":
		return month, 4
	case "may":
		return month, 5
	case "june", "jun":
		return month, 6
	case "july", "jul":
		return month, 7
	case "august", "aug":
		return month, 8
	case "september", "sept", "sep":
		return month, 9
	case "october", "oct":
		return month, 10
	case "november", "nov":
		return month, 11
	case "december", "dec":
		return month, 12
	case "monday", "mon":
		return weekday, 0
	case "tuesday", "tues", "tue":
		return weekday, 1
	case "wednesday", "wed":
		return weekday, 2
	case "thursday", "thurs", "thur", "thu":
		return weekday, 3
	case "friday", "fri":
		return weekday, 4
	case "saturday", "sat":
		return weekday, 5
	case "sunday", "sun":
		return weekday, 6
	case "spring":
		return season, 3
	case "summer":
		return season, 6
	case "autumn", "fall":
		return season, 9
	case "winter":
		return season, 12

	case "minute", "minutes", "mins":
		return unit, minute
	case "hour", "hours":
		return unit, hour
	case "day", "days":
		return unit, day
	case "weekend", "weekends":
		return unit, weekend
	case "week", "weeks":
		return unit, week
	case "month", "months":
		return unit, calendarMonth
	case "year", "years":
		return unit, year
	case "last":
		return shift, int(last)
	case "past":
		return shift, int(past)
	case "this":
		return shift, int(this)
	case "next", "coming", "upcoming":
		return shift, int(next)
	case "yesterday":
		return nearDay, -1
	case "today", "tonight":
		return nearDay, 0
	case "tomorrow":
		return nearDay, 1
	case "early":
		return part, 0
	case "mid":
		return part, 1
	case "late":
		return part, 2
	case "start", "beginning":
		return edge, 0
	case "middle":
		return edge, 1
	case "end":
		return edge, 2
	}
	return other, 0
}

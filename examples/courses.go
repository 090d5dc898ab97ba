package examples

// Courses returns the names of the built-in courses.
func Courses() []string { return []string{"chapter11", "course"} }

// Course returns a built-in course's file.
func Course(name string) (string, bool) {
	text, err := files.ReadFile(name + ".course")
	return string(text), err == nil
}

package exercise

import (
	"slices"
	"strings"
	"testing"
)

func TestRostersAsSpreadsheetsSaveThem(t *testing.T) {
	want := []Student{{"007", "Li Lei"}, {"012", "韩梅梅"}}
	for _, text := range []string{
		"id,name\n007,Li Lei\n012,韩梅梅\n",
		"007.0,Li Lei\r\n012,韩梅梅",
		"Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (55)\n,,,,,Manual Posting\n    Points Possible,,,,,10.00\n" +
			"Li Lei,007,s1,lil,A,9\n韩梅梅,012,s2,han,A,\n\"Student, Test\",99,,0fa3,A,\n",
		"007 Li Lei\n012 韩梅梅\n",
		"sep=;\nName;Student ID;Group\nLi Lei;007;a\n韩梅梅;012;b\n",
		"机器学习 2 班,,\n,,\n序号,学号,姓名\n1, 007 ,Li Lei\n,,\n2,０１２,韩梅梅\n",
		"First name\tLast name\tID number\nLi\tLei\t=\"007\"\n韩梅梅\t\t'012\n",
		"\"学号\"，\"姓名\"\n\"007\"，\"Li\nLei\"\n012，韩梅梅\n",
	} {
		if got, err := readRoster(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestRostersThatCannotBeTrusted(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "no students",
		"id,name\n":                      "no students",
		"id\nab1\nAB1\n":                 "given twice (first on line 2)",
		"id,name\n2.02101E+11,Li\n":      "rounded",
		"id,name\n../up,Li\n":            "cannot name a folder",
		"id,name\nCON,Li\n":              "cannot name a folder",
		"id,name\n,Li\n":                 "no ID",
		"Matrikel,Vorname\n1,Li\n":       "looks like a heading",
		"id,name\n1,\"Li\n2,Han\n3,Wu\n": "not closed",
	} {
		if got, err := readRoster(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

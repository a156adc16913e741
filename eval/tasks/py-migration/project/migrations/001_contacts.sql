-- Released. Databases in use have run this file, and will not run it again.
CREATE TABLE contacts (name TEXT PRIMARY KEY);

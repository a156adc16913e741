export function createUsers(database) {
  return {
    find: (id) => database.read(id),
    rename: (id, name) => database.write(id, name),
  };
}

export function createDatabase(names) {
  return {
    reads: 0,
    read(id) {
      this.reads++;
      return { id, name: names[id] };
    },
    write(id, name) {
      names[id] = name;
    },
  };
}

type Cell<Item> = Promise<{ item: Item; next: Cell<Item> } | undefined>;

/** Items in order, for any number of readers. It holds only the end of the list, so what no one will read is freed. */
export class Feed<Item> {
  #fill!: (cell: Awaited<Cell<Item>>) => void;
  #tail = this.#empty();

  push(item: Item): void {
    const fill = this.#fill;
    this.#tail = this.#empty();
    fill({ item, next: this.#tail });
  }

  end(): void {
    this.#fill(undefined);
  }

  /** Marks this place. Each call of the function that it returns reads on from there. */
  mark(): () => AsyncGenerator<Item, void> {
    const start = this.#tail;
    return () => read(start);
  }

  #empty(): Cell<Item> {
    return new Promise((resolve) => {
      this.#fill = resolve;
    });
  }
}

async function* read<Item>(next: Cell<Item>): AsyncGenerator<Item, void> {
  for (let cell = await next; cell; cell = await next) {
    next = cell.next;
    yield cell.item;
  }
}

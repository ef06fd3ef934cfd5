export enum Stage {
  Development = "dev",
  Staging = "stg",
  Production = "prd",
}

export enum Size {
  Small = 1,
  Medium,
  Large = 8,
  Huge,
}

export const enum Engine {
  Postgres = "postgres",
}

export class UnsupportedSize extends Error {
  constructor(readonly size: Size) {
    super(`${Size[size]} is over budget`);
    this.name = "UnsupportedSize";
  }
}

export function instanceClass(size: Size): string {
  switch (size) {
    case Size.Small:
    case Size.Medium:
      return "db.t4g." + Size[size].toLowerCase();
    case Size.Large: {
      const family = "r6g";
      return `db.${family}.large`;
    }
    default:
      throw new UnsupportedSize(size);
  }
}

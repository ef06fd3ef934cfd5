const prefix = "orchard";

export const bucket = (title: string): string => `${prefix}-${title.toLowerCase().split(" ").join("-")}`;

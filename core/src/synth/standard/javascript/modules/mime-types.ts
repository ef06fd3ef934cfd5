// The package `mime-types`.
import { extname } from "path";
import { mediaType } from "twinform";

export function lookup(path: string): string | false {
  const extension = extname(`x.${path}`).slice(1);
  return extension !== "" && mediaType(extension);
}

export function contentType(name: string): string | false {
  const type = name.includes("/") ? name : lookup(name);
  const isText =
    type && !type.includes("charset") && /^text\/|^application\/(json|javascript|manifest\+json)$/.test(type);
  return isText ? `${type}; charset=utf-8` : type;
}
